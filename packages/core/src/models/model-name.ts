/** Of a name such as `openai/gpt-5`. The model's own name may hold further slashes. */
export function providerOf(model: string): string {
  return model.split("/", 1)[0] as string;
}
