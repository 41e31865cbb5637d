/** English and French, with adjectives on both sides of their nouns. */
export const SAMPLE_CORPUS = `the black cat drinks the milk ||| le chat noir boit le lait
the girl reads a red book ||| la fille lit un livre rouge
a white dog sleeps in the garden ||| un chien blanc dort dans le jardin
the boy eats a green apple ||| le garçon mange une pomme verte
the small house has a red door ||| la petite maison a une porte rouge
a girl sees the white cat ||| une fille voit le chat blanc
the black dog sees a boy ||| le chien noir voit un garçon
the cat sleeps in the house ||| le chat dort dans la maison
the boy has a black book ||| le garçon a un livre noir
the small girl drinks the milk ||| la petite fille boit le lait
the dog eats in the garden ||| le chien mange dans le jardin
the door is green ||| la porte est verte
the cat is black ||| le chat est noir
the dog is white ||| le chien est blanc
the book is red ||| le livre est rouge
the apple is green ||| la pomme est verte
the milk is white ||| le lait est blanc
the house is small ||| la maison est petite
the boy reads a book ||| le garçon lit un livre
the girl eats an apple ||| la fille mange une pomme
the dog drinks ||| le chien boit
a cat sees a dog ||| un chat voit un chien
the girl has a cat ||| la fille a un chat
the house has a garden ||| la maison a un jardin
the boy sleeps ||| le garçon dort
a door ||| une porte
a book ||| un livre
a dog ||| un chien
a cat ||| un chat
an apple ||| une pomme
`;
