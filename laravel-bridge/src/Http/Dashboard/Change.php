<?php

declare(strict_types=1);

namespace QueenMonitor\Http\Dashboard;

use Attribute;

/** Puts a method of a class in `PageList` at an address, for a form's POST. Its arguments are as for a `Page`. */
#[Attribute(Attribute::TARGET_METHOD | Attribute::IS_REPEATABLE)]
final readonly class Change
{
    public function __construct(
        public string $path,
        public ?string $name = null,
        public bool $needsManageGate = true,
    ) {}
}
