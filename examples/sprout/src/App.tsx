import { useState } from "react";
import { ActivityIndicator, Pressable, StyleSheet, Text, View } from "react-native";
import { SafeAreaProvider, SafeAreaView } from "react-native-safe-area-context";

import { GREEN, styles } from "./parts";
import { Account } from "./screens/Account";
import { Basket } from "./screens/Basket";
import { Shop } from "./screens/Shop";
import { useStore } from "./store";

const TABS = [
  { name: "Shop", Screen: Shop },
  { name: "Basket", Screen: Basket },
  { name: "Account", Screen: Account },
];

export function App() {
  const store = useStore();
  const [current, setCurrent] = useState(TABS[0]);
  return (
    <SafeAreaProvider>
      <SafeAreaView style={frame.app}>
        {store ? <current.Screen {...store} /> : <ActivityIndicator style={frame.app} />}
        <View role="tablist" style={frame.tabs}>
          {TABS.map((tab) => (
            <Pressable key={tab.name} role="tab" aria-selected={tab === current} style={frame.tab} onPress={() => setCurrent(tab)}>
              <Text style={tab === current ? [styles.strong, { color: GREEN }] : styles.text}>{tab.name}</Text>
            </Pressable>
          ))}
        </View>
      </SafeAreaView>
    </SafeAreaProvider>
  );
}

const frame = StyleSheet.create({
  app: { flex: 1, backgroundColor: "white" },
  tabs: { flexDirection: "row", borderTopColor: "#ccd", borderTopWidth: 1 },
  tab: { flex: 1, alignItems: "center", padding: 18 },
});
