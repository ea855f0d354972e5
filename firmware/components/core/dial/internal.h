// What the reducer's files share.
#pragma once

#include "dial.h"

// screen.c

// Marks what is on screen as new, so that gestures already begun stop counting.
void screen_new_view(dial_t *dial);
void screen_show(dial_t *dial, dial_screen_t screen);

// Shows the focused session's tile, or the Overview when there is none. A recording that a card had
// covered comes first.
void screen_show_tile(dial_t *dial);
void screen_focus(dial_t *dial, int index);

// Reports whether the screen is about this one session.
bool screen_shows(const dial_t *dial, int index);

// Notes that the tile's buttons may have moved. A reply works only once they have been still for the guard's time.
void screen_move_buttons(dial_t *dial);
void screen_scroll(dial_t *dial, int pixels);
void screen_wake(dial_t *dial);

// Wakes the dial, and shows the inbox if it was asleep.
void screen_wake_to_inbox(dial_t *dial);

// effects.c

// Queues a message about a session to its source, or with no session to the USB hub, and returns it to be filled in.
effect_t *effect_send(dial_t *dial, effect_kind_t kind, const dial_session_t *session);
void effect_sound(dial_t *dial, sound_t sound);

// sessions.c

void session_announce(dial_t *dial, uint8_t source, const message_t *message);
void session_remove(dial_t *dial, int index);
void session_begin_roster(dial_t *dial, uint8_t source);
void session_end_roster(dial_t *dial, uint8_t source, int64_t total);

// turns.c

void turn_start(dial_t *dial, int index, span_t activity);
void turn_end(dial_t *dial, int index, dial_outcome_t outcome);
void turn_finish(dial_t *dial, int index, const message_t *message);
void turn_summarize(dial_t *dial, int index, const message_t *message);
void turn_restore(dial_t *dial, int index, const message_t *message);

// overview.c

void overview_update(dial_t *dial, uint8_t source, const message_t *message);
void overview_forget(dial_t *dial, uint8_t source);

// rows.c

void row_file(dial_t *dial, dial_session_t *session, dial_row_t row);
void row_clear_done(dial_session_t *session);
void row_visit(dial_session_t *session);
void row_replace_done(dial_t *dial, uint8_t source, const message_t *message);
void row_open(dial_t *dial, int index);

// request.c

// Returns false if the message is no valid header.
bool request_arrive(dial_t *dial, int index, const message_t *message);
void request_wait(dial_t *dial, int index, const message_t *message);
void request_open(dial_t *dial);
void request_close(dial_t *dial, int index);

// Closes a request that the person did not answer, and says so if its card was up.
void request_withdraw(dial_t *dial, int index, span_t reason);
void request_note_withdrawn(dial_t *dial, span_t reason);
void request_open_next(dial_t *dial);
void request_pull(dial_t *dial);
void request_add_part(dial_t *dial, int index, const message_t *message);

// Sends the answer, and returns it to be added to.
effect_t *request_answer(dial_t *dial, decision_t decision);

// Empties the dial's one card, for another request or a whole answer.
void request_unload(dial_t *dial);

// approval.c

void approval_restart_guard(dial_t *dial);
void approval_handle(dial_t *dial, dial_control_t control);
void approval_back(dial_t *dial);
void approval_report_touch(dial_t *dial);
void approval_finish_question(dial_t *dial);

// Goes to another stage of the card. The request resumes where it was, and any other starts at its first page.
void approval_enter_stage(dial_t *dial, dial_stage_t stage);

// reply.c

bool reply_is_possible(const dial_t *dial);
void reply_choose(dial_t *dial, uint8_t option);
void reply_heard(dial_t *dial, span_t words);
void reply_send(dial_t *dial);

// Notes that the card is about to leave the screen.
void reply_interrupt(dial_t *dial);

// reader.c

void reader_open(dial_t *dial);
void reader_pull(dial_t *dial);
void reader_add_part(dial_t *dial, int index, const message_t *message);
void reader_turn_sheet(dial_t *dial, int step);

// voice.c

// Returns the source that would transcribe a recording for a session, or with NULL for any; or DIAL_NONE.
int voice_find_hub(const dial_t *dial, const dial_session_t *session);

void voice_begin(dial_t *dial);
void voice_begin_reply(dial_t *dial);
void voice_end(dial_t *dial);
void voice_abort(dial_t *dial, bool at_limit);
void voice_transcribed(dial_t *dial, uint8_t source, const message_t *message);
void voice_send(dial_t *dial);

// Shows the recording again after a card.
void voice_resume(dial_t *dial);

// Gives input that has begun the time to finish before the words are sent.
void voice_delay_send(dial_t *dial);

// Drops the recording with no message.
void voice_close(dial_t *dial);

// typing.c

void typing_begin(dial_t *dial);
void typing_reply(dial_t *dial, uint8_t index);

// battery.c

bool battery_is_in_use(const dial_t *dial);

// selftest.c

void selftest_begin(dial_t *dial);
void selftest_handle_control(dial_t *dial, dial_control_t control);
void selftest_handle_gesture(dial_t *dial, dial_gesture_t gesture);

// calibrating.c

void calibrating_begin(dial_t *dial);
void calibrating_cancel(dial_t *dial);

// Reports whether touches are being measured, and so are no gestures.
bool calibrating_takes_input(const dial_t *dial);
void calibrating_touch(dial_t *dial, point_t raw, bool down);
void calibrating_handle(dial_t *dial, dial_gesture_t gesture);

// input.c

void input_poll(dial_t *dial);
