// As much of assets/vendor/ as the scripts use.
declare const Idiomorph: {
  morph(
    element: Element,
    html: string,
    options: {
      morphStyle: "innerHTML";
      ignoreActiveValue: boolean;
      callbacks: { beforeAttributeUpdated(name: string): boolean; beforeNodeMorphed(node: Node, drawn: Node): boolean };
    },
  ): void;
};
