#pragma once

#include "core/survey/survey.h"
#include "server/store/object_store.h"
#include "whatsit/v1/recognition.pb.h"

namespace whatsit::server {

// How much of the detail the caller wants.
struct AnswerParts {
  int max_candidates = 0;
  bool best_view = false;
  bool path = false;
};

// Puts an object in the API's terms: names for ids, and nothing in the answer that is a guess.
// `names` has every candidate's object.
void WriteAnswer(const SurveyedObject& object, const ObjectNames& names, const AnswerParts& parts,
                 v1::RecognizedObject& answer);

// The same for all objects of a scene.
void WriteScene(const SceneSurvey& scene, const ObjectNames& names, const AnswerParts& parts,
                v1::RecognizeResponse& response);

}  // namespace whatsit::server
