"""A model for each table; schema/README.md explains them. `funclass_db.models` publishes them."""

from .bases import *  # noqa: F403
from .jobs import *  # noqa: F403
from .reference import *  # noqa: F403
from .runs import *  # noqa: F403
from .schemes import *  # noqa: F403
from .table import MigrationRow as MigrationRow
from .table import Table as Table
from .table import is_number as is_number

TABLES: list[type[Table]] = Table.__subclasses__()
