<?php

declare(strict_types=1);

namespace QueenMonitor\Doctor;

/** Its texts hold users' names, unescaped. Several findings may share an id. */
final readonly class Finding
{
    public function __construct(
        public string $id,
        public Level $level,
        public string $title,
        public string $evidence = '',
        public string $cure = '',
    ) {}
}
