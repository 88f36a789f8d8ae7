<?php

// Generated from the Rust types by bin/generate-boundary. Do not edit.

declare(strict_types=1);

namespace QueenMonitor\Native\Answers;

final readonly class LockLine implements \JsonSerializable
{
    public function __construct(
        /** Of this holding of it: the same lock taken again has another. */
        public string $id,
        /** Its place among those that were given. */
        public int $row,
        public bool $isUnique,
        public ?string $class,
        /** The rest of its key, masked. */
        public string $name,
        /** @var 'watched'|'in_use'|'left'|'awaits_retry'|'unsure' */
        public string $state,
        public string $reason,
        /** Of one that is unsure: what a release may cause. */
        public ?string $risk,
        /** It is not shown to be left, but something speaks for that. */
        public bool $isSuspect,
        /** What killed the attempt that held it. */
        public ?string $killedBy,
        public int $seenSeconds,
        public ?int $expiresInSeconds,
    ) {}

    /** @param array<array-key, mixed> $json */
    public static function from(array $json): self
    {
        return new self(
            id: $json['id'],
            row: $json['row'],
            isUnique: $json['is_unique'],
            class: $json['class'] ?? null,
            name: $json['name'],
            state: $json['state'],
            reason: $json['reason'],
            risk: $json['risk'] ?? null,
            isSuspect: $json['is_suspect'],
            killedBy: $json['killed_by'] ?? null,
            seenSeconds: $json['seen_seconds'],
            expiresInSeconds: $json['expires_in_seconds'] ?? null,
        );
    }

    /** @return array<string, mixed> */
    public function jsonSerialize(): array
    {
        return [
            'id' => $this->id,
            'row' => $this->row,
            'is_unique' => $this->isUnique,
            'class' => $this->class,
            'name' => $this->name,
            'state' => $this->state,
            'reason' => $this->reason,
            'risk' => $this->risk,
            'is_suspect' => $this->isSuspect,
            'killed_by' => $this->killedBy,
            'seen_seconds' => $this->seenSeconds,
            'expires_in_seconds' => $this->expiresInSeconds,
        ];
    }
}
