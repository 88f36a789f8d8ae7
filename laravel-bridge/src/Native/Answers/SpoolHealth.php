<?php

// Generated from the Rust types by bin/generate-boundary. Do not edit.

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
        public ?Diagnosis $lockFault,
        /** Set if a private folder stands in for the configured one. */
        public ?Diagnosis $moved,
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
            lockFault: isset($json['lock_fault']) ? Diagnosis::from($json['lock_fault']) : null,
            moved: isset($json['moved']) ? Diagnosis::from($json['moved']) : null,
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
