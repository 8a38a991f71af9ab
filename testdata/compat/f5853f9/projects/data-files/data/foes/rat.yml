name: Rat
hp: 2
attacks: [1d2, 1d3]
