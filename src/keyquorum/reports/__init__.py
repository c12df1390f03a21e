"""Results as tables and figures, rendered for a terminal, a spreadsheet, a paper or a browser."""
