// This is the entry point for a page of the app, which shows the student's work even if it has no lesson.

import { courseMemory } from "./course.js";

courseMemory();
