#!/usr/bin/env bash
# Install from the wheel and from a git URL, with and without extras, outside the checkout, and run the README's
# commands: bash benchmarks/install.sh [wheel|git]...   It needs `build`, and the git URL sees only what is committed.
set -euo pipefail
checkout="$(realpath "$(dirname "$0")/..")"
scratch="$(mktemp -d)"
trap 'rm -rf "$scratch"' EXIT

for source in ${@:-wheel git}; do
    mkdir "$scratch/$source" && cd "$scratch/$source"
    url="git+file://localhost$checkout"
    if [ "$source" = wheel ]; then
        python3 -m build --wheel --outdir . "$checkout" >/dev/null
        url="file://$(realpath ./*.whl)"
    fi
    cp -r "$checkout/examples" .
    python3 -m venv venv
    keyquorum() { venv/bin/keyquorum "$@" >/dev/null; }

    venv/bin/pip install --quiet "keyquorum @ $url"
    keyquorum extract examples/articles --top 3
    keyquorum extract examples/opinions.csv --method tfidf --output tfidf.jsonl
    keyquorum evaluate examples/opinions.csv tfidf.jsonl
    keyquorum agreement examples/opinions.csv
    echo "$source, no extras: works"

    venv/bin/pip install --quiet --no-compile "keyquorum[all] @ $url"
    keyquorum train examples/opinions.csv --output desk.model
    keyquorum extract examples/opinions.csv --model desk.model --output desk.jsonl
    keyquorum panel create desk examples/opinions.csv --run desk.jsonl --run tfidf.jsonl
    keyquorum panel invite desk --count 3 --role judge
    keyquorum panel export desk --output opinions.jsonl
    echo "$source, all extras: works"
done
