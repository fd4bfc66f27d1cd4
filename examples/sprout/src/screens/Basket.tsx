import { useState } from "react";
import { FlatList, Text, View } from "react-native";

import { Button, Input, Page, Sheet, styles } from "../parts";
import { price, type Store, total, without } from "../store";

export function Basket({ state: { basket, orders }, update }: Store) {
  const [stage, setStage] = useState<"browsing" | "checkout" | "ordered">("browsing");
  const [address, setAddress] = useState("");

  function placeOrder() {
    update({ basket: [], orders: [...orders, { address, lines: basket }] });
    setStage("ordered");
  }

  return (
    <Page title="Basket">
      {stage === "ordered" && <Text style={styles.strong}>Order {1000 + orders.length} is on its way</Text>}
      <FlatList
        data={basket}
        keyExtractor={(line) => line.name}
        ListEmptyComponent={<Text style={styles.text}>Your basket is empty</Text>}
        renderItem={({ item }) => (
          <View style={styles.row}>
            <View>
              <Text style={styles.strong}>{item.name}</Text>
              <Text style={styles.text}>
                {item.quantity} × {price(item.cents)}
              </Text>
            </View>
            <Button label="Remove" quiet onPress={() => update({ basket: without(basket, item.name) })} />
          </View>
        )}
      />
      <View style={styles.row}>
        <Text style={styles.strong}>Total</Text>
        <Text testID="total" style={styles.strong}>
          {price(total(basket))}
        </Text>
      </View>
      <Button label="Checkout" disabled={basket.length === 0} onPress={() => setStage("checkout")} />
      {stage === "checkout" && (
        <Sheet title="Delivery" onClose={() => setStage("browsing")}>
          <Input placeholder="Address" value={address} onChangeText={setAddress} />
          <Button testID="place-order" label="Place order" disabled={!address.trim()} onPress={placeOrder} />
        </Sheet>
      )}
    </Page>
  );
}
