inn: &inn
  bed: 5
  meal: 0.25
hostel: *inn
