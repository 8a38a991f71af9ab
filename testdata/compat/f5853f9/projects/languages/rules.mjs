export const hoard = 1250000;
export const share = 12.5;
export const guards = 3;
