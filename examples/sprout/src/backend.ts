// What a server would do. It lives in the app, so that the example needs no network, and it answers late as one would.

export type Plant = { name: string; cents: number };

const PRICES = {
  "Aloe Vera": 900,
  "Boston Fern": 1450,
  Calathea: 1900,
  Monstera: 2400,
  "Peace Lily": 1600,
  Pothos: 1100,
  "Rubber Plant": 2200,
  "Snake Plant": 1800,
  "Spider Plant": 850,
  "Staghorn Fern": 2750,
  "String of Pearls": 1300,
  "Sweet Basil": 450,
  Thyme: 400,
  "Umbrella Tree": 2900,
  "Venus Flytrap": 1250,
  "Wax Plant": 1700,
  "Weeping Fig": 3400,
  Yucca: 3100,
  "Zebra Cactus": 750,
  "ZZ Plant": 2100,
};

const latency = () => new Promise((resolve) => setTimeout(resolve, 300));

export async function fetchPlants(): Promise<Plant[]> {
  await latency();
  return Object.entries(PRICES).map(([name, cents]) => ({ name, cents }));
}

export async function checkPassword(email: string, password: string): Promise<boolean> {
  await latency();
  return email.includes("@") && password === "greenhouse";
}
