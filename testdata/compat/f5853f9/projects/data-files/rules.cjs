module.exports = { dearest: (rows) => Math.max(...rows.map((row) => row.Price)) };
