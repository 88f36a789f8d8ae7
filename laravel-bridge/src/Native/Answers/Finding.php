<?php

// Generated from the Rust types by bin/generate-boundary. Do not edit.

declare(strict_types=1);

namespace QueenMonitor\Native\Answers;

final readonly class Finding implements \JsonSerializable
{
    public function __construct(
        /** Made from the kind and the subject, so it is the same on every host and each time that it comes back. */
        public string $id,
        public string $kind,
        public string $subject,
        public string $title,
        public string $message,
        /** The one line of the message that says most. */
        public string $gist,
        public string $cure,
        /** @var 'critical'|'warning'|'notice' */
        public string $severity,
        /** Why a queue is backed up. */
        public ?string $cause,
        public Link $link,
        public ?string $connection,
        public ?string $queue,
        public ?string $class,
        /** Set if it is an open incident. */
        public ?int $since,
        /** False for an open incident that cannot be measured now. */
        public bool $measured,
        public bool $silenced,
        public bool $acknowledged,
        /** It tells of what has happened and may not happen again, so a person can close it. */
        public bool $closable,
        /** The id of the finding that it is an effect of. */
        public ?string $partOf,
        /** @var list<Effect> */
        public array $effects,
    ) {}

    /** @param array<array-key, mixed> $json */
    public static function from(array $json): self
    {
        return new self(
            id: $json['id'],
            kind: $json['kind'],
            subject: $json['subject'],
            title: $json['title'],
            message: $json['message'],
            gist: $json['gist'],
            cure: $json['cure'],
            severity: $json['severity'],
            cause: $json['cause'] ?? null,
            link: Link::from($json['link']),
            connection: $json['connection'] ?? null,
            queue: $json['queue'] ?? null,
            class: $json['class'] ?? null,
            since: $json['since'] ?? null,
            measured: $json['measured'],
            silenced: $json['silenced'],
            acknowledged: $json['acknowledged'],
            closable: $json['closable'],
            partOf: $json['part_of'] ?? null,
            effects: array_map(Effect::from(...), $json['effects']),
        );
    }

    /** @return array<string, mixed> */
    public function jsonSerialize(): array
    {
        return [
            'id' => $this->id,
            'kind' => $this->kind,
            'subject' => $this->subject,
            'title' => $this->title,
            'message' => $this->message,
            'gist' => $this->gist,
            'cure' => $this->cure,
            'severity' => $this->severity,
            'cause' => $this->cause,
            'link' => $this->link,
            'connection' => $this->connection,
            'queue' => $this->queue,
            'class' => $this->class,
            'since' => $this->since,
            'measured' => $this->measured,
            'silenced' => $this->silenced,
            'acknowledged' => $this->acknowledged,
            'closable' => $this->closable,
            'part_of' => $this->partOf,
            'effects' => $this->effects,
        ];
    }
}
