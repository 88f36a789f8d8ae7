<?php

// Generated from the Rust answer types by bin/generate-answers. Do not edit.

declare(strict_types=1);

namespace QueenMonitor\Native\Answers;

final readonly class SpoolHealth implements \JsonSerializable
{
    public function __construct(
        public string $folder,
        public int $bytes,
        /** Why this user cannot write there. */
        public ?string $fault,
        /** Set if the folder's locks do not hold. */
        public ?string $lockFault,
        /** Set if a private folder stands in for the configured one. */
        public ?string $moved,
        /** @var list<string> */
        public array $damagedFiles,
    ) {}

    /** @param array<array-key, mixed> $json */
    public static function from(array $json): self
    {
        return new self(
            folder: $json['folder'],
            bytes: $json['bytes'],
            fault: $json['fault'] ?? null,
            lockFault: $json['lock_fault'] ?? null,
            moved: $json['moved'] ?? null,
            damagedFiles: $json['damaged_files'],
        );
    }

    /** @return array<string, mixed> */
    public function jsonSerialize(): array
    {
        return [
            'folder' => $this->folder,
            'bytes' => $this->bytes,
            'fault' => $this->fault,
            'lock_fault' => $this->lockFault,
            'moved' => $this->moved,
            'damaged_files' => $this->damagedFiles,
        ];
    }
}
