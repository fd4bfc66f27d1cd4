import { useEffect, useState } from "react";
import { ActivityIndicator, FlatList, Pressable, Text, View } from "react-native";

import { fetchPlants, type Plant } from "../backend";
import { Button, Input, Page, Sheet, styles } from "../parts";
import { price, type Store, withPlant } from "../store";

export function Shop({ state, update }: Store) {
  const [plants, setPlants] = useState<Plant[] | null>(null);
  const [query, setQuery] = useState("");
  const [chosen, setChosen] = useState<Plant | null>(null);
  const [notice, setNotice] = useState("");
  useEffect(() => {
    fetchPlants().then(setPlants);
  }, []);

  function add(plant: Plant, quantity: number) {
    update({ basket: withPlant(state.basket, plant, quantity) });
    setNotice(`${plant.name} added to your basket`);
    setChosen(null);
  }

  const found = plants?.filter((plant) => plant.name.toLowerCase().includes(query.trim().toLowerCase()));
  return (
    <Page title="Shop">
      <Input testID="search" placeholder="Search plants" value={query} onChangeText={setQuery} />
      {found ? (
        <>
          <Text style={styles.text}>{found.length === 1 ? "1 plant" : `${found.length} plants`}</Text>
          <FlatList
            data={found}
            keyExtractor={(plant) => plant.name}
            keyboardShouldPersistTaps="handled"
            renderItem={({ item }) => (
              <Pressable style={styles.row} onPress={() => setChosen(item)}>
                <Text style={styles.strong}>{item.name}</Text>
                <Text style={styles.text}>{price(item.cents)}</Text>
              </Pressable>
            )}
          />
        </>
      ) : (
        <ActivityIndicator size="large" />
      )}
      {notice ? <Text style={styles.text}>{notice}</Text> : null}
      {chosen && <Details plant={chosen} onAdd={(quantity) => add(chosen, quantity)} onClose={() => setChosen(null)} />}
    </Page>
  );
}

function Details({ plant, onAdd, onClose }: { plant: Plant; onAdd: (quantity: number) => void; onClose: () => void }) {
  const [quantity, setQuantity] = useState(1);
  return (
    <Sheet title={plant.name} onClose={onClose}>
      <Text style={styles.text}>{price(plant.cents)} each</Text>
      <View style={styles.row}>
        <Button label="−" aria-label="Decrease quantity" disabled={quantity === 1} onPress={() => setQuantity(quantity - 1)} />
        <Text style={styles.text}>Quantity: {quantity}</Text>
        <Button label="+" aria-label="Increase quantity" onPress={() => setQuantity(quantity + 1)} />
      </View>
      <Button testID="add-to-basket" label="Add to basket" onPress={() => onAdd(quantity)} />
    </Sheet>
  );
}
