package main

import (
	"slices"

	"soloflow.invalid/soloflow.git/router/internal/model"
)

const (
	rounds = 300
	// How firmly a weight is held to its first guess, as a number of examples. A
	// phrase is guessed to mean just what its concept does.
	conceptTrust = 1
	phraseTrust  = 1.5
)

// parameter is one vector of the model while it is being fitted.
type parameter struct {
	value    *model.Vector
	guess    model.Vector
	trust    float64
	mentions float64
	slope    model.Vector
}

// term is the share that a parameter has in one example.
type term struct {
	*parameter
	strength float64
}

// fit returns the lexicon with weights learned by multinomial logistic
// regression. Each weight is drawn towards the lexicon's guess, not towards
// zero, so a concept that few examples mention keeps its plain meaning.
// Nothing is random: the same data gives the same model.
func fit(lexicon *model.Model, examples []example) *model.Model {
	m := &model.Model{Concepts: slices.Clone(lexicon.Concepts), Phrases: slices.Clone(lexicon.Phrases)}
	examples = append(compounds(examples), examples...)
	parameters := map[*model.Vector]*parameter{}
	cues, terms := make([][]*model.Phrase, len(examples)), make([][]term, len(examples))
	for i, e := range examples {
		use := func(value *model.Vector, trust, strength float64) {
			if parameters[value] == nil {
				parameters[value] = &parameter{value: value, guess: *value, trust: trust}
			}
			parameters[value].mentions += strength
			terms[i] = append(terms[i], term{parameters[value], strength})
		}
		cues[i] = m.Read(e.task)
		scale := model.Scale(cues[i])
		for _, cue := range cues[i] {
			use(&m.Concepts[cue.Concept].Weights, conceptTrust, scale)
			use(&cue.Weights, phraseTrust, scale)
		}
	}
	for range rounds {
		for i, e := range examples {
			miss := m.Odds(cues[i])
			miss[e.class]--
			for _, t := range terms[i] {
				for class := range miss {
					t.slope[class] += miss[class] * t.strength
				}
			}
		}
		for _, p := range parameters {
			p.descend()
		}
	}
	return m
}

// descend takes one step down the slope. The step is scaled by how often the
// parameter is used, so that rare and common ones settle together.
func (p *parameter) descend() {
	for class, slope := range p.slope {
		drift := p.value[class] - p.guess[class]
		p.value[class] -= (slope + p.trust*drift) / (p.mentions + p.trust)
	}
	p.slope = model.Vector{}
}

// compounds joins deep tasks with quick ones, to teach that work stays deep
// however many chores come with it: "…, then run the linter and commit".
func compounds(examples []example) []example {
	const (
		every     = 10 // deep examples
		perTask   = 3  // chores
		choreSize = 60 // bytes at most
	)
	var chores []string
	for _, e := range examples {
		if e.class == model.Quick && len(e.task) <= choreSize {
			chores = append(chores, e.task)
		}
	}
	var joined []example
	for i, e := range examples {
		if e.class == model.Deep && i%every == 0 && len(chores) > 0 {
			for n := range perTask {
				e.task += ". " + chores[(i+n*len(chores)/perTask)%len(chores)]
			}
			joined = append(joined, e)
		}
	}
	return joined
}
