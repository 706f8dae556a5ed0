// The page's tables as grids of text. With `wanted` null, only the head of each.
(wanted) => {
  const MOST_CELLS = 5_000_000;

  function textOf(cell) {
    // Without a mark, 10² and a footnote would read as more digits.
    const marks = [...cell.querySelectorAll("sup")].map((sup) => sup.insertBefore(new Text("^"), sup.firstChild));
    const text = cell.innerText.replace(/\s+/g, " ").trim();
    marks.forEach((mark) => mark.remove());
    return text;
  }

  function gridOf(rows, isHead) {
    const grid = rows.map(() => []);
    let cells = 0;
    rows.forEach((row, y) => {
      let x = 0;
      for (const cell of [...row.cells].filter((cell) => cell.checkVisibility())) {
        while (grid[y][x] !== undefined) x++;
        const text = textOf(cell);
        for (let down = y; down < y + (cell.rowSpan || Infinity) && rows[down]?.parentNode === row.parentNode; down++) {
          if ((cells += cell.colSpan) > MOST_CELLS) throw new Error(`the table has more than ${MOST_CELLS} cells`);
          for (let across = 0; across < cell.colSpan; across++) grid[down][x + across] = across && !isHead ? "" : text;
        }
      }
    });
    return grid.map((row) => Array.from(row, (text) => text ?? ""));
  }

  function read(table) {
    const all = [...table.rows];
    const shown = all.filter((row) => row.checkVisibility());
    const rows = shown.filter((row) => row.parentNode !== table.tFoot);
    const isHead = (row) => row.parentNode === table.tHead || (!table.tHead && [...row.cells].every((cell) => cell.localName === "th" || !cell.textContent.trim()));
    const start = rows.findIndex((row) => !isHead(row));
    const [head, body] = start < 0 ? [rows, []] : [rows.slice(0, start), rows.slice(start)];
    return {
      caption: table.caption ? textOf(table.caption) : (table.ariaLabel ?? ""),
      head: gridOf(head, true),
      body: wanted === null ? [] : gridOf(body, false),
      rows: body.length,
      hidden: all.length - shown.length,
      footer: shown.length - rows.length,
      merged: body.some((row) => [...row.cells].some((cell) => cell.rowSpan !== 1 || cell.colSpan > 1)),
    };
  }

  const tables = [...document.querySelectorAll("table")].filter((table) => table.checkVisibility() && !table.querySelector("table"));
  return JSON.stringify((wanted === null ? tables.slice(0, 100) : [tables[wanted]]).map(read));
}
