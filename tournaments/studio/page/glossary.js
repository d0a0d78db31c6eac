/* What a move's name refers to. "buy_farm" and "tesla@4" name a row of one of the game's tables,
   and a player needs that row's numbers to choose. */
"use strict";
{
  const { studio } = spar;
  const { groupBy } = spar.charts;
  const PRICES = ["price", "cost"];

  const isWorthSaying = ({ value }) => value && value !== "none" && value.length !== 0;
  const wordsOf = ({ column, value }) =>
    `${column.replace(/_/g, " ")}${value === true ? "" : ` ${[value].flat().join(" ")}`}`;

  /* Outside the tables, "shrine.price" is as good as a row. */
  const asRow = (cell) => {
    const [row, column] = cell.path.split(".");
    return cell.table ? cell : { ...cell, row, column };
  };

  /* Returns a function that adds `price` and `facts` to an action, where it names a row. `rules` is
     what describe says of the game, or null. */
  studio.glossary = (rules) => {
    const cells = (rules ? studio.cellsOf(rules) : []).map(asRow).filter(({ column }) => column);
    const tables = groupBy(cells, ({ table, row }) => `${table} ${row}`);
    const rows = [...tables.values()].sort(
      (a, b) => b[0].row.length - a[0].row.length || !a[0].table - !b[0].table
    );
    /* A seat's own value could differ from the table's. */
    const isShared = rules && !Object.keys(rules.params).some((path) => /^seat\d+\./.test(path));
    const marked = (name) => ` ${name.replace(/[_:@]/g, " ")} `;
    const names = isShared ? rows.map(([cell]) => marked(cell.row)) : [];
    return (choice) => {
      const words = marked(choice.action);
      const row = rows[names.findIndex((name) => words.includes(name))];
      if (!row) {
        return choice;
      }
      const price = row.find(({ column }) => PRICES.includes(column));
      const facts = `${row[0].row}: ${row.filter(isWorthSaying).map(wordsOf).join(", ")}`;
      return { ...choice, price: price && `${price.column} ${price.value}`, facts };
    };
  };
}
