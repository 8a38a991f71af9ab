export const air = 12;
export const depths = [
  { name: "Shallows", modifier: 0, risk: "Easy" },
  { name: "Reef", modifier: -10, risk: "Hard" },
  { name: "Trench", modifier: -30, risk: "Deadly" },
];
export const stamina = (grit, size) => Math.ceil((grit + size) / 2);
export const margin = (skill, roll) => skill - roll;
export const bands = skill => ({ hit: [1, skill], botch: [skill < 50 ? 96 : 100, 100] });
export const hoard = 7391;
export const share = coins => coins / 8;
