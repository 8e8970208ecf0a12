name: po_knowledge_graph_ask
title:
  en: Ask the knowledge base
  bg: Въпрос към базата знания
  es: Preguntar a la base de conocimiento
  uk: Запитання до бази знань
description:
  en: Answers a question with sentences from the knowledge base. It uses no AI model, but picks the sentences that share the most keywords with the question.
  bg: Отговаря на въпрос с изречения от базата знания. Не използва модел с изкуствен интелект, а избира изреченията с най-много общи ключови думи с въпроса.
  es: Responde a una pregunta con frases de la base de conocimiento. No usa un modelo de IA, sino que elige las frases que comparten más palabras clave con la pregunta.
  uk: Відповідає на запитання реченнями з бази знань. Не використовує модель ШІ, а добирає речення, що мають найбільше спільних ключових слів із запитанням.
effect: read
concurrency: 1
queue: 0s
backoff: 500ms
timeout: 120s
credits: 10
constants:
  most_passages:
    value: 3
    text:
      en: The number of sentences in an answer is at most {value}.
      bg: Броят на изреченията в отговора е най-много {value}.
      es: El número de frases de una respuesta es como máximo {value}.
      uk: Кількість речень у відповіді не перевищує {value}.
input:
  required: [question]
  properties:
    question:
      type: string
      minLength: 1
      maxLength: 500
      description:
        en: The question, in English.
        bg: Въпросът на английски.
        es: La pregunta, en inglés.
        uk: Запитання англійською.
output:
  required: [passages]
  properties:
    passages:
      type: array
      description:
        en: The sentences found, best first.
        bg: Намерените изречения, като най-подходящото е първо.
        es: Las frases encontradas, empezando por la mejor.
        uk: Знайдені речення, починаючи з найвідповіднішого.
      items:
        required: [slug, text]
        properties:
          slug: {$ref: Slug}
          text:
            type: string
            description:
              en: A sentence of that article.
              bg: Изречение от тази статия.
              es: Una frase de ese artículo.
              uk: Речення з цієї статті.
examples:
  - title:
      en: Ask about payments
      bg: Въпрос за плащанията
      es: Preguntar por los pagos
      uk: Запитання про оплату
    input: {question: "When are invoices paid?"}
    output:
      passages: [{slug: paying-invoices, text: Invoices are paid on Fridays.}]
