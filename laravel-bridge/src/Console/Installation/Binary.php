<?php

declare(strict_types=1);

namespace QueenMonitor\Console\Installation;

use Illuminate\Support\Facades\File;
use Illuminate\Support\Str;
use QueenMonitor\Version\ExtensionVersion;
use Symfony\Component\Process\Exception\ExceptionInterface;
use Symfony\Component\Process\Process;
use Throwable;

/** A prebuilt extension that has been checked, in a temporary folder that goes with this object. */
final class Binary
{
    public readonly string $module;

    private bool $isKept = false;

    private function __construct(
        public readonly string $name,
        private readonly string $folder,
    ) {
        $this->module = "{$folder}/queen_monitor.so";
    }

    public function __destruct()
    {
        if (!$this->isKept) {
            File::deleteDirectory($this->folder);
        }
    }

    /** @throws CannotInstall */
    public static function fetch(ReleaseFolder $release, string $platform): self
    {
        [$name, $checksum] = $release->archiveFor($platform);
        $archive = $release->read($name);
        if (hash('sha256', $archive) !== $checksum) {
            throw new CannotInstall(
                "{$name} does not have the checksum that SHA256SUMS gives, so it is cut short, damaged or another file. "
                . 'Fetch it again.',
            );
        }
        $binary = new self($name, sys_get_temp_dir() . '/queen-monitor-' . Str::random());
        $binary->unpack($archive);
        $binary->tryToLoad();

        return $binary;
    }

    /** Leaves the module for someone else to install, and gives its path. */
    public function keep(): string
    {
        $this->isKept = true;

        return $this->module;
    }

    /** @throws CannotInstall */
    private function unpack(string $archive): void
    {
        try {
            mkdir($this->folder, 0o700);
            file_put_contents("{$this->folder}/archive.zip", $archive);
            copy("phar://{$this->folder}/archive.zip/queen_monitor.so", $this->module);
        } catch (Throwable $fault) {
            throw new CannotInstall("{$this->name} could not be unpacked ({$fault->getMessage()}).");
        }
    }

    /**
     * In a process of its own and without php.ini, so that neither a crash nor an installed version gets in the way.
     *
     * @throws CannotInstall
     */
    private function tryToLoad(): void
    {
        $ask = 'echo defined("QUEEN_MONITOR_INTERFACE") ? QUEEN_MONITOR_INTERFACE : "";';
        $trial = new Process([PHP_BINARY, '-n', '-d', "extension=\"{$this->module}\"", '-r', $ask]);
        try {
            $trial->run();
            $said = Str::squish($trial->getOutput() ?: $trial->getErrorOutput());
        } catch (ExceptionInterface $fault) {
            $said = $fault->getMessage();
        }
        if (!ctype_digit($said)) {
            throw new CannotInstall("This PHP cannot load {$this->name} (" . Str::limit($said, 600) . ').');
        }
        if ((int) $said !== ExtensionVersion::EXPECTED) {
            $age = (int) $said < ExtensionVersion::EXPECTED ? 'older' : 'newer';
            throw new CannotInstall("{$this->name} is {$age} than the package needs. Use that of the same release.");
        }
    }
}
