// A stack and a place to resume, so that one OS thread can run many GPU threads in turn.
#pragma once

#include <cstddef>

namespace standin {

class Fiber {
 public:
  // Makes the next resume call body from its start. Any earlier run is abandoned. The body must
  // end with suspend, not return.
  void reset(void (*body)());

  // Runs the fiber until it calls suspend.
  void resume();

  // Called on the fiber: goes back to the caller of resume.
  void suspend();

 private:
  static void start();

  void (*body_)() = nullptr;
  char* stack_ = nullptr;
  char* top_ = nullptr;
  void* saved_ = nullptr;
};

}  // namespace standin
