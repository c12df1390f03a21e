"""The panel: a site where readers mark keyphrases and experts judge systems.

Django must be set up, by `folder.open_panel` or `folder.new_panel`, before a module that uses the models is imported.
"""
