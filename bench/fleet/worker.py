"""`mobiletester`, with witnesses for phones."""

from bench.fleet.phones import PHONES, Witness
from mobiletester.cli import main
from mobiletester.cli.session import Session
from tests.rig.server import Shelf, phone

if __name__ == "__main__":
    shelf = Shelf(phone(id=f"phone{number}", kind=Witness) for number in range(PHONES))
    Session.sources = lambda self: {"witnesses": shelf}  # type: ignore[method-assign]
    main()
