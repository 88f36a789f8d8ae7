<?php

// Generated from the Rust types by bin/generate-boundary. Do not edit.

declare(strict_types=1);

namespace QueenMonitor\Native\Answers;

final readonly class GroupLine implements \JsonSerializable
{
    public function __construct(
        public string $id,
        public string $class,
        /** @var 'exception'|'timeout'|'out_of_memory'|'fatal'|'exit'|'killed'|'manual'|'exhausted'|'other'|'lost' */
        public string $cause,
        /** The cause for a person: the exception's class, or a few words. */
        public string $summary,
        public ?string $exception,
        /** @var 'new'|'returned'|'spiking'|'known' As it is now, whatever the window. */
        public string $status,
        /** For a person: what shows that it spikes, or has returned. */
        public ?string $statusReason,
        public ?CauseMark $mark,
        /** These two are null unless they hold for all its attempts in the window. An ellipsis stands for what varies. */
        public ?string $place,
        public ?string $message,
        /** Attempts in the window, and those of them that were the job's last. */
        public int $count,
        public int $failed,
        /** The same since `first_seen`. They only grow, so an alert can tell what is new. */
        public int $total,
        public int $totalFailed,
        public string $firstSeen,
        public string $lastSeen,
        /** The application's release when it was first seen. */
        public ?string $firstRelease,
        /** @var list<MessageLine> Its distinct messages in the window, most attempts first. */
        public array $messages,
        /** Attempts in the window with none of those: their message gave way to others, or they had none. */
        public int $otherMessages,
        /** @var list<PlaceLine> The same two for its places. */
        public array $places,
        public int $otherPlaces,
        /** @var list<OriginCount> Where its jobs came from, for all its attempts since it was first seen. Most first, and at most six. */
        public array $origins,
        /** @var list<string> Of its newest attempt, if that is in the window. */
        public array $lastEvents,
        /** @var list<FailureCause> What lay behind its attempts, as far as that is on record: behind "attempted too many times", and behind a fatal error in `failed()`. Most attempts first. */
        public array $causes,
        /** The one of those that holds for all its attempts in the window. */
        public ?string $explanation,
        /** @var list<FailureDetail> Its causes, messages and places for a person. */
        public array $details,
        /** @var list<string> That of the sample that has one, unless its attempts were at several places. */
        public array $stack,
        /** @var list<SampleLine> */
        public array $samples,
    ) {}

    /** @param array<array-key, mixed> $json */
    public static function from(array $json): self
    {
        return new self(
            id: $json['id'],
            class: $json['class'],
            cause: $json['cause'],
            summary: $json['summary'],
            exception: $json['exception'] ?? null,
            status: $json['status'],
            statusReason: $json['status_reason'] ?? null,
            mark: isset($json['mark']) ? CauseMark::from($json['mark']) : null,
            place: $json['place'] ?? null,
            message: $json['message'] ?? null,
            count: $json['count'],
            failed: $json['failed'],
            total: $json['total'],
            totalFailed: $json['total_failed'],
            firstSeen: $json['first_seen'],
            lastSeen: $json['last_seen'],
            firstRelease: $json['first_release'] ?? null,
            messages: array_map(MessageLine::from(...), $json['messages']),
            otherMessages: $json['other_messages'],
            places: array_map(PlaceLine::from(...), $json['places']),
            otherPlaces: $json['other_places'],
            origins: array_map(OriginCount::from(...), $json['origins']),
            lastEvents: $json['last_events'],
            causes: array_map(FailureCause::from(...), $json['causes']),
            explanation: $json['explanation'] ?? null,
            details: array_map(FailureDetail::from(...), $json['details']),
            stack: $json['stack'],
            samples: array_map(SampleLine::from(...), $json['samples']),
        );
    }

    /** @return array<string, mixed> */
    public function jsonSerialize(): array
    {
        return [
            'id' => $this->id,
            'class' => $this->class,
            'cause' => $this->cause,
            'summary' => $this->summary,
            'exception' => $this->exception,
            'status' => $this->status,
            'status_reason' => $this->statusReason,
            'mark' => $this->mark,
            'place' => $this->place,
            'message' => $this->message,
            'count' => $this->count,
            'failed' => $this->failed,
            'total' => $this->total,
            'total_failed' => $this->totalFailed,
            'first_seen' => $this->firstSeen,
            'last_seen' => $this->lastSeen,
            'first_release' => $this->firstRelease,
            'messages' => $this->messages,
            'other_messages' => $this->otherMessages,
            'places' => $this->places,
            'other_places' => $this->otherPlaces,
            'origins' => $this->origins,
            'last_events' => $this->lastEvents,
            'causes' => $this->causes,
            'explanation' => $this->explanation,
            'details' => $this->details,
            'stack' => $this->stack,
            'samples' => $this->samples,
        ];
    }
}
