import pytest

from keyquorum import Document, Opinion


@pytest.fixture(autouse=True)
def wide_terminal(monkeypatch):
    """Printed results wrap at the terminal's width."""
    monkeypatch.setenv("COLUMNS", "120")


@pytest.fixture
def panel():
    """Two documents: the first has three opinions, the second has two."""
    return [
        Document(
            "Rockets carry satellites into orbit from a launch pad.",
            id="a",
            lang="en",
            group="space",
            opinions=[
                Opinion("ann", ["rockets", "orbit"]),
                Opinion("bob", ["rocket", "satellite", "launch pad"]),
                Opinion("cy", ["Rocket", "orbit", "space travel"]),
            ],
        ),
        Document(
            "Neural networks learn by gradient descent.",
            id="b",
            lang="en",
            group="learning",
            opinions=[Opinion("ann", ["neural networks"]), Opinion("bob", ["neural network", "gradient descent"])],
        ),
    ]
