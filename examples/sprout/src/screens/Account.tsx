import { useState } from "react";
import { ActivityIndicator, Switch, Text, View } from "react-native";

import { checkPassword } from "../backend";
import { Button, Input, Page, styles } from "../parts";
import type { Store } from "../store";

export function Account({ state, update }: Store) {
  return (
    <Page title="Account">
      {state.email ? (
        <>
          <Text style={styles.text}>Signed in as {state.email}</Text>
          <Button label="Sign out" onPress={() => update({ email: null })} />
        </>
      ) : (
        <SignIn onSignedIn={(email) => update({ email })} />
      )}
      <View style={styles.row}>
        <Text style={styles.text}>Watering reminders</Text>
        <Switch value={state.reminders} onValueChange={(reminders) => update({ reminders })} />
      </View>
    </Page>
  );
}

function SignIn({ onSignedIn }: { onSignedIn: (email: string) => void }) {
  const [email, setEmail] = useState("");
  const [password, setPassword] = useState("");
  const [status, setStatus] = useState<"idle" | "waiting" | "refused">("idle");

  async function submit() {
    setStatus("waiting");
    if (await checkPassword(email, password)) onSignedIn(email);
    else setStatus("refused");
  }

  return (
    <>
      <Text style={styles.text}>Email</Text>
      <Input testID="email" inputMode="email" value={email} onChangeText={setEmail} />
      <Text style={styles.text}>Password</Text>
      <Input secureTextEntry value={password} onChangeText={setPassword} onSubmitEditing={submit} />
      {status === "refused" && <Text style={styles.error}>Wrong email or password</Text>}
      {status === "waiting" ? <ActivityIndicator /> : <Button label="Sign in" onPress={submit} />}
    </>
  );
}
