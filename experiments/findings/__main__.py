"""Write the pages that are named, or all of them, and then their index."""

import argparse
import importlib
import sys

from .page import FalseClaim, Page, designs, write_index

parser = argparse.ArgumentParser("python -m experiments.findings", description=__doc__)
parser.add_argument("names", nargs="*", metavar="NAME", help=", ".join(designs()))
parser.add_argument("--jobs", type=int, help="the cores to use (default: all)")
parser.add_argument(
    "--draft",
    type=float,
    default=1,
    metavar="SHARE",
    help="play this share of the games, and write to results/drafts even if a claim fails",
)

if __name__ == "__main__":
    arguments = parser.parse_args()
    for name in set(arguments.names) - set(designs()):
        parser.error(f'no design "{name}". There are: {", ".join(designs())}')
    try:
        for name in arguments.names or designs():
            design = importlib.import_module(f".{name.replace('-', '_')}", __package__)
            page = Page(name, arguments.draft, jobs=arguments.jobs)
            print(page.save(design.write(page)))
    except FalseClaim as error:
        sys.exit(str(error))
    finally:
        write_index()
