// The grid by keyboard: one stop for Tab, and arrows within it.

/** The tile in the row above (-1) or below (1) whose middle is nearest to this cell's. */
function across(grid, row, cell, step) {
  const distance = (other) => Math.abs(other.left + other.width / 2 - cell.left - cell.width / 2);
  const cells = grid.drawn[grid.drawn.indexOf(row) + step]?.cells ?? [];
  return cells.toSorted((a, b) => distance(a) - distance(b))[0]?.tile;
}

export function listenForKeys(grid) {
  const { scroller } = grid.viewport;
  scroller.addEventListener("keydown", async (event) => {
    if (event.target !== scroller && !grid.node.contains(event.target)) return;
    if (event.key === "Home" || event.key === "End") {
      event.preventDefault();
      return grid.scrollTo(event.key === "Home" ? -Infinity : Infinity);
    }
    const id = event.target.closest(".tile")?.dataset.id;
    const row = grid.drawn.find(({ cells }) => cells.some(({ tile }) => tile.id === id));
    if (!row || event.altKey || event.ctrlKey || event.metaKey) return;
    const cell = row.cells.find(({ tile }) => tile.id === id);
    const action = {
      ArrowLeft: () => grid.neighbour(cell.tile, -1),
      ArrowRight: () => grid.neighbour(cell.tile, 1),
      ArrowUp: () => across(grid, row, cell, -1),
      ArrowDown: () => across(grid, row, cell, 1),
      x: () => grid.selection.pick(cell.tile),
      X: () => grid.selection.pick(cell.tile, grid.tiles),
    }[event.key];
    if (!action) return;
    event.preventDefault();
    const next = await action();
    if (next) grid.reveal(next);
  });
}
