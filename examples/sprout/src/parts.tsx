import type { ReactNode } from "react";
import { KeyboardAvoidingView, Modal, Pressable, StyleSheet, Text, TextInput, View } from "react-native";
import type { PressableProps, TextInputProps } from "react-native";

export const GREEN = "#1f6f43";

export function Page({ title, children }: { title: string; children: ReactNode }) {
  return (
    <View style={styles.page}>
      <Text role="heading" style={styles.title}>
        {title}
      </Text>
      {children}
    </View>
  );
}

export function Sheet({ title, onClose, children }: { title: string; onClose: () => void; children: ReactNode }) {
  return (
    <Modal transparent animationType="fade" onRequestClose={onClose}>
      <KeyboardAvoidingView behavior="padding" style={styles.scrim}>
        <View style={styles.sheet}>
          <Text role="heading" style={styles.title}>
            {title}
          </Text>
          {children}
          <Button label="Cancel" quiet onPress={onClose} />
        </View>
      </KeyboardAvoidingView>
    </Modal>
  );
}

export function Button({ label, quiet, ...props }: PressableProps & { label: string; quiet?: boolean }) {
  return (
    <Pressable role="button" style={[styles.button, !quiet && styles.filled, props.disabled && styles.dim]} {...props}>
      <Text style={[styles.strong, { color: quiet ? GREEN : "white" }]}>{label}</Text>
    </Pressable>
  );
}

export function Input(props: TextInputProps) {
  return <TextInput style={styles.input} placeholderTextColor="#667" autoCapitalize="none" autoCorrect={false} {...props} />;
}

export const styles = StyleSheet.create({
  page: { flex: 1, gap: 12, padding: 16 },
  title: { fontSize: 24, fontWeight: "700" },
  text: { fontSize: 16 },
  strong: { fontSize: 16, fontWeight: "600" },
  error: { fontSize: 16, color: "#b3261e" },
  row: { flexDirection: "row", alignItems: "center", justifyContent: "space-between", minHeight: 56 },
  button: { alignItems: "center", borderRadius: 8, minWidth: 48, padding: 14 },
  filled: { backgroundColor: GREEN },
  dim: { opacity: 0.4 },
  input: { borderColor: "#889", borderRadius: 8, borderWidth: 1, fontSize: 16, padding: 12 },
  scrim: { flex: 1, justifyContent: "flex-end", backgroundColor: "#0008" },
  sheet: { backgroundColor: "white", gap: 12, padding: 16, paddingBottom: 40 },
});
