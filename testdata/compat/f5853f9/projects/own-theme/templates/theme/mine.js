document.documentElement.dataset.mine = "yes";
