export const burn = (oil) => oil * 3 + 1;
export const fall = -30;
export const hoard = 1250000;
export const lamps = [{ name: "Tin | old", hours: 2 }, { name: "Brass *new*", hours: 6 }];
export const mood = (oil) => (oil > 1 ? "bright" : "dim");
export const doubler = () => (n) => n * 2;
export default function wick(length) { return `${length}d4`; }
