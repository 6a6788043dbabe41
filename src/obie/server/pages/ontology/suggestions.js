export const Suggestions = () => null;
