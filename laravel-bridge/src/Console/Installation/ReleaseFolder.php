<?php

declare(strict_types=1);

namespace QueenMonitor\Console\Installation;

use Illuminate\Support\Facades\File;
use Illuminate\Support\Facades\Http;
use Illuminate\Support\Str;
use QueenMonitor\Servers\Unanswered;
use Throwable;

/** Where a release's archives and their checksums are: a folder on this machine, or an address. */
final readonly class ReleaseFolder
{
    private const PACKAGE = 'queen-monitor/laravel';

    private const CHECKSUMS = 'SHA256SUMS';

    private const MAX_BYTES = 100 << 20;

    private string $place;

    /** The package's own version, or empty if Composer's lock file does not name it. */
    private string $version;

    /** @throws CannotInstall */
    public function __construct(string $place, ?string $version = null)
    {
        $this->version = $version ?? self::versionOf(self::lockedPackage());
        // People paste the link of a file as often as that of its folder.
        $place = (string) preg_replace(['~^file://~i', '~/([^/]+\.(zip|tgz)|SHA256SUMS)?$~'], '', $place);
        $this->place = Str::replaceStart('~/', (string) getenv('HOME') . '/', $place);
        $isLoopback = in_array(parse_url($place, PHP_URL_HOST), ['localhost', '127.0.0.1', '[::1]'], true);
        if ($this->isAddress() && !$isLoopback && !str_starts_with(strtolower($place), 'https://')) {
            throw new CannotInstall(
                'The address must begin with https://, or anyone on the way could replace both binary and checksum.',
            );
        }
    }

    /** The address that the package names, or else the folder that Composer took it from, if that holds a release. */
    public static function ofThePackage(): ?self
    {
        $package = self::lockedPackage();
        $version = self::versionOf($package);
        $address = data_get($package, 'extra.queen-monitor.release-address');
        if (is_string($address)) {
            return new self(str_replace('{version}', $version, $address), $version);
        }
        $origin = dirname((string) data_get($package, 'dist.url'));
        $folder = str_starts_with($origin, '/') ? $origin : base_path($origin);

        return is_file("{$folder}/" . self::CHECKSUMS) ? new self($folder, $version) : null;
    }

    /**
     * The archive of the package's own version or else of the latest, and its checksum.
     *
     * @return array{string, string}
     * @throws CannotInstall
     */
    public function archiveFor(string $platform): array
    {
        $line = '/^(?:\xEF\xBB\xBF)?([0-9a-f]{64}) [ *](?:\.\/)?(php_queen_monitor-v?([\w.-]+)_(php[\w.-]+)\.zip)\s*$/im';
        $lines = [];
        preg_match_all($line, $this->read(self::CHECKSUMS), $lines, PREG_SET_ORDER);
        $byPlatform = [];
        foreach ($lines as [, $checksum, $name, $version, $builtFor]) {
            $byPlatform[$builtFor][$version] = [$name, strtolower($checksum)];
        }
        $archives = $byPlatform[$platform] ?? throw new CannotInstall(
            "{$this->shown()} has no binary for {$platform}. It has "
            . ($byPlatform === [] ? 'none at all' : implode(', ', array_keys($byPlatform)))
            . '.',
        );
        uksort(
            $archives,
            static fn(int|string $a, int|string $b): int => (int) version_compare((string) $b, (string) $a),
        );

        return $archives[$this->version] ?? array_values($archives)[0];
    }

    /** @throws CannotInstall */
    public function read(string $name): string
    {
        try {
            return $this->isAddress() ? self::download("{$this->place}/{$name}") : File::get("{$this->place}/{$name}");
        } catch (Throwable $fault) {
            throw new CannotInstall(
                "{$name} could not be read from {$this->shown()} (" . Unanswered::quote($fault) . ').',
            );
        }
    }

    private static function download(string $address): string
    {
        $answer = Http::connectTimeout(10)
            ->timeout(300)
            ->withOptions([
                'allow_redirects' => ['protocols' => ['https']],
                'progress' => static function (int $expected, int $received): void {
                    if (max($expected, $received) > self::MAX_BYTES) {
                        throw new CannotInstall('it is larger than 100 MB');
                    }
                },
            ])
            ->get($address);

        return $answer->status() === 200
            ? $answer->body()
            : throw new CannotInstall("the server answered {$answer->status()}");
    }

    private static function versionOf(mixed $package): string
    {
        return ltrim((string) data_get($package, 'version'), 'v');
    }

    /** What Composer noted when it installed the package. */
    private static function lockedPackage(): mixed
    {
        $lock = is_file(base_path('composer.lock')) ? File::json(base_path('composer.lock')) : [];
        $packages = [...((array) ($lock['packages'] ?? [])), ...((array) ($lock['packages-dev'] ?? []))];

        return collect($packages)->firstWhere('name', self::PACKAGE);
    }

    private function isAddress(): bool
    {
        return str_contains($this->place, '://');
    }

    /** Without a password. */
    private function shown(): string
    {
        return (string) preg_replace('~://.*@~s', '://', $this->place);
    }
}
