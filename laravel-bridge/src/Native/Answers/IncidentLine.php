<?php

// Generated from the Rust types by bin/generate-boundary. Do not edit.

declare(strict_types=1);

namespace QueenMonitor\Native\Answers;

/** The history is kept in this shape, so a member that is added must be optional. */
final readonly class IncidentLine implements \JsonSerializable
{
    public function __construct(
        public string $id,
        public string $kind,
        public string $subject,
        public string $title,
        public string $message,
        public string $cure,
        public string $severity,
        public Link $link,
        public ?string $connection,
        public ?string $queue,
        public ?string $class,
        public int $since,
        public ?int $endedAt,
        /** `recovered` or `unchecked`. */
        public ?string $ending,
        public bool $measured,
        public bool $silenced,
        public ?int $acknowledgedAt,
        public ?string $acknowledgedBy,
        /** Why it ended without a recovery. */
        public ?string $endingReason,
        public bool $closable,
        /** @var list<Effect> The other findings of its cause. */
        public array $effects,
        /** @var list<IncidentNote> Silences, acknowledgements and changes, oldest first. */
        public array $log,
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
            cure: $json['cure'],
            severity: $json['severity'],
            link: Link::from($json['link']),
            connection: $json['connection'] ?? null,
            queue: $json['queue'] ?? null,
            class: $json['class'] ?? null,
            since: $json['since'],
            endedAt: $json['ended_at'] ?? null,
            ending: $json['ending'] ?? null,
            measured: $json['measured'],
            silenced: $json['silenced'],
            acknowledgedAt: $json['acknowledged_at'] ?? null,
            acknowledgedBy: $json['acknowledged_by'] ?? null,
            endingReason: $json['ending_reason'] ?? null,
            closable: $json['closable'],
            effects: array_map(Effect::from(...), $json['effects']),
            log: array_map(IncidentNote::from(...), $json['log']),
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
            'cure' => $this->cure,
            'severity' => $this->severity,
            'link' => $this->link,
            'connection' => $this->connection,
            'queue' => $this->queue,
            'class' => $this->class,
            'since' => $this->since,
            'ended_at' => $this->endedAt,
            'ending' => $this->ending,
            'measured' => $this->measured,
            'silenced' => $this->silenced,
            'acknowledged_at' => $this->acknowledgedAt,
            'acknowledged_by' => $this->acknowledgedBy,
            'ending_reason' => $this->endingReason,
            'closable' => $this->closable,
            'effects' => $this->effects,
            'log' => $this->log,
        ];
    }
}
