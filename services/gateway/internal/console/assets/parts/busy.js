/**
 * Runs a button's work, unless the last run is still going on. The button is not disabled, as it
 * would then lose the keyboard's focus.
 * @param {HTMLButtonElement} button
 * @param {() => unknown} work
 * @param {(error: unknown) => void} failed
 */
export async function whileBusy(button, work, failed) {
  if (button.ariaDisabled) return;
  button.ariaDisabled = 'true';
  try {
    await work();
  } catch (error) {
    failed(error);
  } finally {
    button.ariaDisabled = null;
  }
}
