"""How the store's code is arranged, and the names under which its models are published."""

from graphlib import TopologicalSorter

import grimp
from support import cache, protein

from funclass_db import models


def test_no_module_of_the_store_imports_itself_through_others():
    graph = grimp.build_graph("funclass_db", cache_dir=None)  # with imports for types alone
    inside = graph.find_descendants("funclass_db.store")
    uses = {each: graph.find_modules_directly_imported_by(each) & inside for each in inside}
    order = list(TopologicalSorter(uses).static_order())  # raises on a cycle
    assert order.index("funclass_db.store.migrations") < order.index("funclass_db.store.connection")


def test_each_model_is_published_under_the_name_of_its_table():
    for model in models.TABLES:
        name = model._meta.table_name.title().replace("_", "")
        assert (getattr(models, name), model.__name__) == (model, f"{name}Row")


def test_joins_and_backrefs_go_by_the_published_names(db):
    cache(db, A={"name": "A kinase"})
    db.train("b", {"A": "X"}).classify({"q": protein("A")}, method="funclass")
    with db.models():
        [query] = models.Query.select(models.Query, models.Prediction).join(models.Prediction)
        assert query.prediction.scheme_class.key == "X"
        assert [each.name for each in models.Run.get().query_rows] == ["q"]
