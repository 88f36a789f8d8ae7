<?php

// Generated from the Rust types by bin/generate-boundary. Do not edit.

declare(strict_types=1);

namespace QueenMonitor\Native\Requests;

use QueenMonitor\Native\Answers;
use QueenMonitor\Native\Needs;
use QueenMonitor\Native\Request;

/** @extends Request<Answers\HistoryReport> */
final readonly class HistoryRequest extends Request
{
    public function __construct(
        /** A UUID, a class, a tag or words of a message. */
        public ?string $search = null,
        /** What `search` is, if that is not to be worked out. */
        public ?string $searchAs = null,
        public ?string $job = null,
        public ?string $parent = null,
        /** A part of the route, command, schedule or job that dispatched it. */
        public ?string $origin = null,
        /** The id of a request or of a trace, or a `traceparent`. */
        public ?string $trace = null,
        /** The id of a batch. */
        public ?string $batch = null,
        public ?string $tag = null,
        /** With or without its namespace. */
        public ?string $class = null,
        /** With or without its `connection:`. A `*` stands for anything, as in a queue group's name. */
        public ?string $queue = null,
        /** One or several with commas. */
        public ?string $outcome = null,
        /** A part of the message, as it stands. */
        public ?string $message = null,
        public ?string $host = null,
        /** Or its start, as commits are shortened. */
        public ?string $release = null,
        /** The id of a failure group, and that of one of its messages. */
        public ?string $group = null,
        public ?string $like = null,
        /** It ran at some time between them. They are in seconds since 1970, and both are included. */
        public ?int $since = null,
        public ?int $until = null,
        /** The same stretch as a report's. */
        public ?string $within = null,
        public ?float $slowerThanMs = null,
        /** Only the attempts of a job that ran beside another of its own, or succeeded as another did. */
        public bool $ranTwice = false,
        /** A page's `next`. */
        public ?string $before = null,
        public ?int $limit = null,
    ) {}

    public function name(): string
    {
        return 'history';
    }

    public function needs(): Needs
    {
        return Needs::FiguresIfAny;
    }

    public function answer(string $text): Answers\HistoryReport
    {
        return Answers\HistoryReport::from(self::decode($text));
    }

    /** @return array<string, mixed> */
    public function jsonSerialize(): array
    {
        return [
            'search' => $this->search,
            'search_as' => $this->searchAs,
            'job' => $this->job,
            'parent' => $this->parent,
            'origin' => $this->origin,
            'trace' => $this->trace,
            'batch' => $this->batch,
            'tag' => $this->tag,
            'class' => $this->class,
            'queue' => $this->queue,
            'outcome' => $this->outcome,
            'message' => $this->message,
            'host' => $this->host,
            'release' => $this->release,
            'group' => $this->group,
            'like' => $this->like,
            'since' => $this->since,
            'until' => $this->until,
            'within' => $this->within,
            'slower_than_ms' => $this->slowerThanMs,
            'ran_twice' => $this->ranTwice,
            'before' => $this->before,
            'limit' => $this->limit,
        ];
    }
}
