<?php

declare(strict_types=1);

namespace QueenMonitor\Settings;

use Illuminate\Contracts\Config\Repository;
use Illuminate\Contracts\Events\Dispatcher;
use Illuminate\Contracts\Foundation\Application;
use Illuminate\Log\Events\MessageLogged;
use Illuminate\Log\Logger;
use Illuminate\Log\LogManager;
use Monolog\Handler\FingersCrossedHandler;
use Monolog\Handler\StreamHandler;
use Monolog\Logger as Monolog;

/**
 * Gives the owner of `storage` the logs, cache entries and compiled views that Laravel writes for us as root. A log of
 * root's would make every job that logs throw. The extension sees to its own files.
 */
final class StorageOwner
{
    /** Laravel's file cache keeps its entries two folders down. */
    private const CACHE_DEPTH = 2;

    /** Set only while root works in another user's `storage`. */
    private ?string $storage = null;

    private int $since = 0;

    /** @var array<string, true> */
    private array $logs = [];

    public function __construct(
        private readonly Application $app,
        private readonly Repository $config,
    ) {}

    /** From now on each log is handed over as soon as it is written. False if there is nobody to hand anything to. */
    public function watch(): bool
    {
        if ($this->storage === null && function_exists('posix_geteuid') && posix_geteuid() === 0) {
            self::quietly(function (): void {
                $storage = realpath($this->app->storagePath());
                if ($storage !== false && (int) fileowner($storage) !== 0) {
                    [$this->storage, $this->since] = [$storage, time() - 1];
                    $this->app->make(Dispatcher::class)->listen(MessageLogged::class, function (): void {
                        self::quietly($this->handOverLogs(...));
                    });
                }
            });
        }

        return $this->storage !== null;
    }

    public function handOverCaches(): void
    {
        if ($this->storage === null) {
            return;
        }
        $folders = [HostCache::folder(), $this->config->get('view.compiled')];
        foreach ((array) $this->config->get('cache.stores') as $store) {
            $store = (array) $store;
            if (($store['driver'] ?? null) === 'file') {
                array_push($folders, $store['path'] ?? null, $store['lock_path'] ?? null);
            }
        }
        clearstatcache();
        foreach (array_unique(array_filter($folders, is_string(...))) as $folder) {
            self::quietly(function () use ($folder): void {
                $real = $this->handOver($folder);
                if ($real !== null) {
                    $this->handOverContents($real, self::CACHE_DEPTH);
                }
            });
        }
    }

    private function handOverLogs(): void
    {
        // Laravel falls back on this one, and does not list it.
        $files = [$this->config->get('logging.channels.emergency.path') ?? "{$this->storage}/logs/laravel.log"];
        foreach ($this->app->make(LogManager::class)->getChannels() as $channel) {
            $monolog = $channel instanceof Logger ? $channel->getLogger() : null;
            foreach ($monolog instanceof Monolog ? $monolog->getHandlers() : [] as $handler) {
                $handler = $handler instanceof FingersCrossedHandler ? $handler->getHandler() : $handler;
                $files[] = $handler instanceof StreamHandler ? $handler->getUrl() : null;
            }
        }
        foreach (array_filter($files, is_string(...)) as $file) {
            if (!array_key_exists($file, $this->logs) && is_file($file)) {
                $this->logs[$file] = true;
                $this->handOver($file);
            }
        }
    }

    /** With the folders that lead to it. Gives its real path, or null if it is missing or outside `storage`. */
    private function handOver(string $path): ?string
    {
        $real = realpath($path);
        if ($real === false || !str_starts_with($real, "{$this->storage}/")) {
            return null;
        }
        for ($part = $real; $part !== $this->storage; $part = dirname($part)) {
            $this->give($part);
        }

        return $real;
    }

    private function handOverContents(string $folder, int $depth): void
    {
        foreach (array_diff(scandir($folder) ?: [], ['.', '..']) as $name) {
            self::quietly(function () use ($folder, $name, $depth): void {
                $found = $this->give("{$folder}/{$name}");
                // A cache may hold millions of entries, so the last folders are opened only if root can have been there.
                $isWorthALook = $depth > 1 || $found['uid'] === 0 || $found['mtime'] >= $this->since;
                if ($found['is_folder'] && $depth > 0 && $isWorthALook) {
                    $this->handOverContents("{$folder}/{$name}", $depth - 1);
                }
            });
        }
    }

    /** @return array{is_folder: bool, uid: int, mtime: int} As it was found. */
    private function give(string $path): array
    {
        /** @var array{mode: int, nlink: int, uid: int, gid: int, mtime: int} $found */
        $found = lstat($path);
        $type = $found['mode'] & 0o170_000;
        // No link, and no second name of a file that lies elsewhere.
        if ($found['uid'] === 0 && ($type === 0o040_000 || $type === 0o100_000 && $found['nlink'] === 1)) {
            $storage = (string) $this->storage;
            // The workers may get in through the group, as when `storage` belongs to the user who deploys.
            chmod($path, ($found['mode'] & 0o7777) | ((int) fileperms($storage) & 0o020));
            lchgrp($path, $found['gid'] ?: (int) filegroup($storage));
            lchown($path, (int) fileowner($storage));
        }

        return ['is_folder' => $type === 0o040_000, 'uid' => $found['uid'], 'mtime' => $found['mtime']];
    }

    /** An entry may expire under us, and some volumes change no owner. Reporting that would log once more. */
    private static function quietly(callable $work): void
    {
        rescue($work, report: false);
    }
}
