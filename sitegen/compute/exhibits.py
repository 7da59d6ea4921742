"""The views that a block or a `show` places on the page."""

from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from inspect import getdoc

from sitegen.blocks import Chart, Table
from sitegen.compute.parameters import read_format
from sitegen.compute.scope import Computed, Scope
from sitegen.model.answers import Exhibit
from sitegen.model.article import Block, Show
from sitegen.model.outline import Node, Scalar
from sitegen.problems import Mistake, hint


def exhibits_of(scope: Scope, part: Block | Show) -> list[Exhibit]:
    if isinstance(part, Show):
        return [_placed_elsewhere(scope, part)]
    block = scope.computed(part.name)
    for view in part.captioned:
        _name_of_view(block, view)
    if part.show is None:
        names = block.kind.default_views(block.values)
    else:
        names = [_name_of_view(block, view) for view in part.show]
    return [_exhibit(scope, block, part.name, name, part.format, {}) for name in dict.fromkeys(names)]


def _placed_elsewhere(scope: Scope, show: Show) -> Exhibit:
    if show.block not in scope.blocks:
        raise Mistake(f"no block is named `{show.block}`{hint(show.block, scope.blocks)}")
    block = scope.computed(show.block)
    home = scope.questions[scope.blocks[show.block]].part
    assert isinstance(home, Block)
    first = [*block.kind.default_views(block.values), *block.kind.views, ""][0]
    name = _name_of_view(block, Scalar(show.place, show.view or first))
    return _exhibit(scope, block, show.block, name, show.format or home.format, show.options)


def _name_of_view(block: Computed, view: Scalar) -> str:
    if view.word not in block.kind.views:
        raise Mistake(f"`{block.kind.name}` has no view `{view.word}`{hint(view.word, block.kind.views)}", view.place)
    return view.word


def _exhibit(
    scope: Scope,
    block: Computed,
    block_name: str,
    view_name: str,
    written_format: Scalar | None,
    options: Mapping[str, Node],
) -> Exhibit:
    format = read_format(written_format) if written_format else None
    make = block.kind.views[view_name]
    view = make(block.values)
    if not isinstance(view, Table | Chart):
        raise Mistake(f"the view `{view_name}` must return a `Table` or a `Chart`")
    if not view.caption:
        view = replace(view, caption=(getdoc(make) or view_name.capitalize()).partition("\n")[0])
    recipe = block.recipe.so_far()
    in_labels = block.in_labels
    if options := {**block.options, **options}:
        from sitegen.compute.axis_options import with_axis_options
        from sitegen.compute.table_options import with_table_options

        evaluator = scope.evaluator()
        all_views = [partial(other, block.values) for other in block.kind.views.values()]
        view = with_table_options(view, options, format, evaluator.text, all_views)
        view = with_axis_options(view, options, evaluator.text, all_views)
        in_labels = in_labels + evaluator.in_labels
    return Exhibit(block.kind.name, block_name, view_name, view, format, recipe, in_labels)
