"""Runs intake and the models in this process, without the seconds that dbt takes to start."""

import re
from contextlib import contextmanager
from dataclasses import dataclass

from threadpoolctl import threadpool_limits

from carebench.memory.project import model_paths
from carebench.memory.warehouse import Warehouse, open_warehouse
from carebench.settings import Settings


@dataclass
class Models:
    """A query builds the models that it names."""

    warehouse: Warehouse

    @property
    def warnings(self):
        return "\n".join(self.warehouse.notices("warning"))

    def rows(self, sql):
        return self._run(sql).fetchall()

    def frame(self, sql):
        return self._run(sql).df()

    def _run(self, sql):
        with threadpool_limits(1):
            for name in model_paths().keys() & re.findall(r"\w+", sql):
                self.warehouse.ref(name)
        return self.warehouse.connection.sql(sql)


@contextmanager
def in_memory(data, **settings):
    with open_warehouse(Settings.from_vars(settings)) as warehouse:
        warehouse.read(data)
        yield Models(warehouse)
