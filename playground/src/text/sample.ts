/** English and French, with adjectives on both sides of their nouns. */
export const SAMPLE_CORPUS = `The black cat drinks the milk ||| Le chat noir boit le lait
The girl reads a red book ||| La fille lit un livre rouge
A white dog sleeps in the garden ||| Un chien blanc dort dans le jardin
The boy eats a green apple ||| Le garçon mange une pomme verte
The small girl opens a red door ||| La petite fille ouvre une porte rouge
A girl sees the white cat ||| Une fille voit le chat blanc
The black dog sees a boy ||| Le chien noir voit un garçon
The cat sleeps in the house ||| Le chat dort dans la maison
The boy opens a black book ||| Le garçon ouvre un livre noir
The small girl drinks the milk ||| La petite fille boit le lait
The dog eats in the garden ||| Le chien mange dans le jardin
The door is green ||| La porte est verte
The cat is black ||| Le chat est noir
The dog is white ||| Le chien est blanc
The book is red ||| Le livre est rouge
The apple is green ||| La pomme est verte
The milk is white ||| Le lait est blanc
The house is small ||| La maison est petite
The boy reads a book ||| Le garçon lit un livre
The girl eats an apple ||| La fille mange une pomme
The dog drinks ||| Le chien boit
A cat sees a dog ||| Un chat voit un chien
The girl sees a cat ||| La fille voit un chat
The garden is green ||| Le jardin est vert
The boy sleeps ||| Le garçon dort
a black cat ||| un chat noir
a white cat ||| un chat blanc
a red apple ||| une pomme rouge
a green apple ||| une pomme verte
a red door ||| une porte rouge
a door ||| une porte
a book ||| un livre
a dog ||| un chien
a cat ||| un chat
an apple ||| une pomme
`;
