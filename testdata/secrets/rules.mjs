export const hoard = 7391;
export const toll = 5;
export const bed = 9;
export const mounted = (n) => n * 2;
