"""The pages of results/findings, made from the shipped experiments by `make findings`.

Each module but `page` is one design, and is found by its name. Its `write(page)` runs experiments
with `page.run` or `page.study`, guards its words with `page.claim`, and returns the Markdown.
"""
