<?php

declare(strict_types=1);

namespace QueenMonitor\Http\Dashboard;

use Attribute;

/** Puts a method of a class in `PageList` at an address, for GET. */
#[Attribute(Attribute::TARGET_METHOD | Attribute::IS_REPEATABLE)]
final readonly class Page
{
    /**
     * @param string $path Class names, tags and job ids go in the query: web servers rewrite slashes and dots in a path.
     * @param ?string $name Of its route, and in a finding's link. Unless given, it is the path with dots.
     * @param ?string $menu Its entry in the menu, if it has one.
     * @param string $icon For that entry: an SVG path in a square of 20.
     * @param ?string $tab Its tab, if it shares an entry with other pages.
     * @param ?string $under The name of the page whose entry that is.
     * @param bool $hasWindow Whether it shows the figures of a window that can be chosen.
     * @param list<string> $listQuery What narrows and orders its list. The pages below carry it, for the way back.
     */
    public function __construct(
        public string $path,
        public ?string $name = null,
        public ?string $menu = null,
        public string $icon = '',
        public ?string $tab = null,
        public ?string $under = null,
        public bool $hasWindow = false,
        public array $listQuery = [],
        public bool $needsManageGate = false,
    ) {}
}
