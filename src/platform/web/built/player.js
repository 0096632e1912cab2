/* @ts-self-types="./player.d.ts" */

export class Page {
    __destroy_into_raw() {
        const ptr = this.__wbg_ptr;
        this.__wbg_ptr = 0;
        PageFinalization.unregister(this);
        return ptr;
    }
    free() {
        const ptr = this.__destroy_into_raw();
        wasm.__wbg_page_free(ptr, 0);
    }
    /**
     * The x and y at which typed text would show, if any is wanted now.
     * @returns {Int32Array | undefined}
     */
    caret() {
        const ret = wasm.page_caret(this.__wbg_ptr);
        let v1;
        if (ret[0] !== 0) {
            v1 = getArrayI32FromWasm0(ret[0], ret[1]).slice();
            wasm.__wbindgen_free(ret[0], ret[1] * 4, 4);
        }
        return v1;
    }
    /**
     * A page that the browser had put away has heard nothing of other tabs.
     */
    come_back() {
        wasm.page_come_back(this.__wbg_ptr);
    }
    follow_other_tabs() {
        wasm.page_follow_other_tabs(this.__wbg_ptr);
    }
    /**
     * How many frames have run.
     * @returns {number}
     */
    frame() {
        const ret = wasm.page_frame(this.__wbg_ptr);
        return ret;
    }
    /**
     * @returns {boolean}
     */
    has_studio() {
        const ret = wasm.page_has_studio(this.__wbg_ptr);
        return ret !== 0;
    }
    /**
     * A hidden tab may be closed without another word.
     */
    hide() {
        wasm.page_hide(this.__wbg_ptr);
    }
    /**
     * Returns whether the key was taken, so that the browser should do nothing with it.
     * @param {string} code
     * @param {string} meaning
     * @param {number} modifiers
     * @param {boolean} is_repeat
     * @returns {boolean}
     */
    key_down(code, meaning, modifiers, is_repeat) {
        const val3 = +modifiers;
        const val4 = +is_repeat;
        let ptr0, len0, ptr1, len1;
        try {
            ptr0 = passStringToWasm0(code, wasm.__wbindgen_malloc, wasm.__wbindgen_realloc);
            len0 = WASM_VECTOR_LEN;
            ptr1 = passStringToWasm0(meaning, wasm.__wbindgen_malloc, wasm.__wbindgen_realloc);
            len1 = WASM_VECTOR_LEN;
        } catch (e) {
            if (ptr1) { wasm.__wbindgen_free(ptr1, len1 * 1, 1); }
            if (ptr0) { wasm.__wbindgen_free(ptr0, len0 * 1, 1); }
            throw e;
        }
        const ret = wasm.page_key_down(this.__wbg_ptr, ptr0, len0, ptr1, len1, val3, val4);
        return ret !== 0;
    }
    /**
     * @param {string} code
     */
    key_up(code) {
        const ptr0 = passStringToWasm0(code, wasm.__wbindgen_malloc, wasm.__wbindgen_realloc);
        const len0 = WASM_VECTOR_LEN;
        wasm.page_key_up(this.__wbg_ptr, ptr0, len0);
    }
    leave() {
        wasm.page_leave(this.__wbg_ptr);
    }
    /**
     * The browser takes Esc to leave full screen, so a player who wanted the menu gets it now.
     */
    leave_full_screen() {
        wasm.page_leave_full_screen(this.__wbg_ptr);
    }
    lose_focus() {
        wasm.page_lose_focus(this.__wbg_ptr);
    }
    /**
     * With no package, the page is the whole console.
     * @param {any} host
     * @param {Uint8Array | number[]} _package
     */
    constructor(host, _package) {
        const ptr0 = passArray8ToWasm0(_package, wasm.__wbindgen_malloc);
        const len0 = WASM_VECTOR_LEN;
        const ret = wasm.page_new(host, ptr0, len0);
        if (ret[2]) {
            throw takeFromExternrefTable0(ret[1]);
        }
        this.__wbg_ptr = ret[0];
        PageFinalization.register(this, this.__wbg_ptr, this);
        return this;
    }
    /**
     * @param {string} text
     */
    paste(text) {
        const ptr0 = passStringToWasm0(text, wasm.__wbindgen_malloc, wasm.__wbindgen_realloc);
        const len0 = WASM_VECTOR_LEN;
        wasm.page_paste(this.__wbg_ptr, ptr0, len0);
    }
    /**
     * @param {number} button
     * @param {number} modifiers
     */
    pointer_down(button, modifiers) {
        wasm.page_pointer_down(this.__wbg_ptr, button, modifiers);
    }
    /**
     * @param {number} x
     * @param {number} y
     */
    pointer_move(x, y) {
        wasm.page_pointer_move(this.__wbg_ptr, x, y);
    }
    /**
     * @param {number} button
     */
    pointer_up(button) {
        wasm.page_pointer_up(this.__wbg_ptr, button);
    }
    /**
     * Runs what is due, and draws on a canvas of so many of the display's pixels.
     * @param {number} width
     * @param {number} height
     * @param {number} pixel_ratio
     */
    refresh(width, height, pixel_ratio) {
        wasm.page_refresh(this.__wbg_ptr, width, height, pixel_ratio);
    }
    renew_claims() {
        wasm.page_renew_claims(this.__wbg_ptr);
    }
    /**
     * @param {number} buttons
     * @param {Float32Array | number[]} axes
     */
    set_pads(buttons, axes) {
        const val2 = +buttons;
        const ptr0 = passArrayF32ToWasm0(axes, wasm.__wbindgen_malloc);
        const len0 = WASM_VECTOR_LEN;
        wasm.page_set_pads(this.__wbg_ptr, val2, ptr0, len0);
    }
    /**
     * @param {boolean} is_shown
     */
    set_soft_keyboard(is_shown) {
        wasm.page_set_soft_keyboard(this.__wbg_ptr, is_shown);
    }
    /**
     * The title, if it has changed since the last call.
     * @returns {string | undefined}
     */
    take_title() {
        const ret = wasm.page_take_title(this.__wbg_ptr);
        let v1;
        if (ret[0] !== 0) {
            v1 = getStringFromWasm0(ret[0], ret[1]);
            wasm.__wbindgen_free(ret[0], ret[1] * 1, 1);
        }
        return v1;
    }
    /**
     * The upper text screen.
     * @returns {string}
     */
    text() {
        let deferred1_0;
        let deferred1_1;
        try {
            const ret = wasm.page_text(this.__wbg_ptr);
            deferred1_0 = ret[0];
            deferred1_1 = ret[1];
            return getStringFromWasm0(ret[0], ret[1]);
        } finally {
            wasm.__wbindgen_free(deferred1_0, deferred1_1, 1);
        }
    }
    /**
     * @param {string} text
     */
    type_text(text) {
        const ptr0 = passStringToWasm0(text, wasm.__wbindgen_malloc, wasm.__wbindgen_realloc);
        const len0 = WASM_VECTOR_LEN;
        wasm.page_type_text(this.__wbg_ptr, ptr0, len0);
    }
    /**
     * Returns whether the wheel was taken. A game leaves it to the page that it is framed in.
     * @param {number} notches
     * @param {number} modifiers
     * @returns {boolean}
     */
    wheel(notches, modifiers) {
        const ret = wasm.page_wheel(this.__wbg_ptr, notches, modifiers);
        return ret !== 0;
    }
}
if (Symbol.dispose) Page.prototype[Symbol.dispose] = Page.prototype.free;

/**
 * A line for each part of the console, for each replay in a zip, and for each file in its `programs/`.
 * @param {Uint8Array | number[]} cases
 * @returns {string}
 */
export function digest(cases) {
    let deferred2_0;
    let deferred2_1;
    try {
        const ptr0 = passArray8ToWasm0(cases, wasm.__wbindgen_malloc);
        const len0 = WASM_VECTOR_LEN;
        const ret = wasm.digest(ptr0, len0);
        deferred2_0 = ret[0];
        deferred2_1 = ret[1];
        return getStringFromWasm0(ret[0], ret[1]);
    } finally {
        wasm.__wbindgen_free(deferred2_0, deferred2_1, 1);
    }
}
function __wbg_get_imports() {
    const import0 = {
        __proto__: null,
        __wbg_Error_562e9416b3d784fb: function(arg0, arg1) {
            const ret = Error(getStringFromWasm0(arg0, arg1));
            return ret;
        },
        __wbg___wbindgen_string_get_79aced79d7fa0b56: function(arg0, arg1) {
            const obj = arg1;
            const ret = typeof(obj) === 'string' ? obj : undefined;
            var ptr1 = isLikeNone(ret) ? 0 : passStringToWasm0(ret, wasm.__wbindgen_malloc, wasm.__wbindgen_realloc);
            var len1 = WASM_VECTOR_LEN;
            getDataViewMemory0().setInt32((arg0 >>> 0) + 4 * 1, len1, true);
            getDataViewMemory0().setInt32((arg0 >>> 0) + 4 * 0, ptr1, true);
        },
        __wbg___wbindgen_throw_a69a1cfc42edeaa0: function(arg0, arg1) {
            throw new Error(getStringFromWasm0(arg0, arg1));
        },
        __wbg_canPlay_e01eaa50fb58c1b7: function(arg0) {
            const ret = arg0.canPlay();
            return ret;
        },
        __wbg_copy_bac6d92f5179b4cd: function(arg0, arg1, arg2) {
            arg0.copy(getStringFromWasm0(arg1, arg2));
        },
        __wbg_date_80a10bc6d446fa6d: function(arg0) {
            const ret = arg0.date();
            return ret;
        },
        __wbg_download_aa67097b719ed2ab: function(arg0, arg1, arg2, arg3, arg4) {
            arg0.download(getStringFromWasm0(arg1, arg2), getArrayU8FromWasm0(arg3, arg4));
        },
        __wbg_elapsed_76c24d0c5275a1d7: function(arg0) {
            const ret = arg0.elapsed();
            return ret;
        },
        __wbg_enlargeGame_d954684c4ed937fd: function(arg0, arg1, arg2, arg3, arg4, arg5, arg6) {
            arg0.enlargeGame(getArrayI32FromWasm0(arg1, arg2), getArrayI32FromWasm0(arg3, arg4), getArrayI32FromWasm0(arg5, arg6));
        },
        __wbg_error_2297012fcfe21b59: function(arg0, arg1) {
            console.error(getStringFromWasm0(arg0, arg1));
        },
        __wbg_isFramed_7d140c20393fad13: function(arg0) {
            const ret = arg0.isFramed();
            return ret;
        },
        __wbg_log_88e261169badf5dc: function(arg0, arg1, arg2) {
            arg0.log(getStringFromWasm0(arg1, arg2));
        },
        __wbg_minutesBehindUtc_1ca8457b41afdd8f: function(arg0) {
            const ret = arg0.minutesBehindUtc();
            return ret;
        },
        __wbg_paint_0b097fab099d3c37: function(arg0, arg1, arg2, arg3, arg4) {
            arg0.paint(getArrayU8FromWasm0(arg1, arg2), getArrayI32FromWasm0(arg3, arg4));
        },
        __wbg_play_ba8fc1a836a0e9bf: function(arg0, arg1, arg2, arg3) {
            arg0.play(getArrayF32FromWasm0(arg1, arg2), arg3);
        },
        __wbg_random_6040af318c6bd3d0: function(arg0) {
            const ret = arg0.random();
            return ret;
        },
        __wbg_resizeCanvas_d846bb60aa6a4d93: function(arg0, arg1, arg2) {
            arg0.resizeCanvas(arg1 >>> 0, arg2 >>> 0);
        },
        __wbg_setGame_b1f92e115c101e9c: function(arg0, arg1, arg2, arg3) {
            arg0.setGame(getArrayU8FromWasm0(arg1, arg2), arg3 >>> 0);
        },
        __wbg_store_465b63444cb7b3ec: function(arg0, arg1, arg2, arg3, arg4) {
            const ret = arg0.store(getStringFromWasm0(arg1, arg2), arg3 === 0 ? undefined : getStringFromWasm0(arg3, arg4));
            return ret;
        },
        __wbg_storedKeys_d97df93f986bb673: function(arg0, arg1) {
            const ret = arg1.storedKeys();
            const ptr1 = passArrayJsValueToWasm0(ret, wasm.__wbindgen_malloc);
            const len1 = WASM_VECTOR_LEN;
            getDataViewMemory0().setInt32((arg0 >>> 0) + 4 * 1, len1, true);
            getDataViewMemory0().setInt32((arg0 >>> 0) + 4 * 0, ptr1, true);
        },
        __wbg_stored_e7766821c3d096aa: function(arg0, arg1, arg2, arg3) {
            const ret = arg1.stored(getStringFromWasm0(arg2, arg3));
            var ptr1 = isLikeNone(ret) ? 0 : passStringToWasm0(ret, wasm.__wbindgen_malloc, wasm.__wbindgen_realloc);
            var len1 = WASM_VECTOR_LEN;
            getDataViewMemory0().setInt32((arg0 >>> 0) + 4 * 1, len1, true);
            getDataViewMemory0().setInt32((arg0 >>> 0) + 4 * 0, ptr1, true);
        },
        __wbg_toggleFullScreen_68f0e458a2e39448: function(arg0) {
            arg0.toggleFullScreen();
        },
        __wbindgen_init_externref_table: function() {
            const table = wasm.__wbindgen_externrefs;
            table.set(0, undefined);
            table.set(1024, undefined);
            table.set(1025, null);
            table.set(1026, true);
            table.set(1027, false);
        },
    };
    return {
        __proto__: null,
        "./player_bg.js": import0,
    };
}

const PageFinalization = (typeof FinalizationRegistry === 'undefined')
    ? { register: () => {}, unregister: () => {} }
    : new FinalizationRegistry(ptr => wasm.__wbg_page_free(ptr, 1));

function addToExternrefTable0(obj) {
    const idx = wasm.__externref_table_alloc();
    wasm.__wbindgen_externrefs.set(idx, obj);
    return idx;
}

function getArrayF32FromWasm0(ptr, len) {
    ptr = ptr >>> 0;
    return getFloat32ArrayMemory0().subarray(ptr / 4, ptr / 4 + len);
}

function getArrayI32FromWasm0(ptr, len) {
    ptr = ptr >>> 0;
    return getInt32ArrayMemory0().subarray(ptr / 4, ptr / 4 + len);
}

function getArrayU8FromWasm0(ptr, len) {
    ptr = ptr >>> 0;
    return getUint8ArrayMemory0().subarray(ptr / 1, ptr / 1 + len);
}

let cachedDataViewMemory0 = null;
function getDataViewMemory0() {
    if (cachedDataViewMemory0 === null || cachedDataViewMemory0.buffer.detached === true || (cachedDataViewMemory0.buffer.detached === undefined && cachedDataViewMemory0.buffer !== wasm.memory.buffer)) {
        cachedDataViewMemory0 = new DataView(wasm.memory.buffer);
    }
    return cachedDataViewMemory0;
}

let cachedFloat32ArrayMemory0 = null;
function getFloat32ArrayMemory0() {
    if (cachedFloat32ArrayMemory0 === null || cachedFloat32ArrayMemory0.byteLength === 0) {
        cachedFloat32ArrayMemory0 = new Float32Array(wasm.memory.buffer);
    }
    return cachedFloat32ArrayMemory0;
}

let cachedInt32ArrayMemory0 = null;
function getInt32ArrayMemory0() {
    if (cachedInt32ArrayMemory0 === null || cachedInt32ArrayMemory0.byteLength === 0) {
        cachedInt32ArrayMemory0 = new Int32Array(wasm.memory.buffer);
    }
    return cachedInt32ArrayMemory0;
}

function getStringFromWasm0(ptr, len) {
    ptr = ptr >>> 0;
    if (len <= 12) {
        const mem = getUint8ArrayMemory0();
        const end = ptr + len;
        let str = '';
        let i = ptr;
        for (; i + 4 <= end; i += 4) {
            const a = mem[i], b = mem[i + 1], c = mem[i + 2], d = mem[i + 3];
            if ((a | b | c | d) > 0x7F) break;
            str += String.fromCharCode(a, b, c, d);
        }
        for (; i < end; i++) {
            if (mem[i] > 0x7F) break;
            str += String.fromCharCode(mem[i]);
        }
        if (i === end) return str;
    }
    return decodeText(getUint8ArrayMemory0().subarray(ptr, ptr + len));
}

let cachedUint8ArrayMemory0 = null;
function getUint8ArrayMemory0() {
    if (cachedUint8ArrayMemory0 === null || cachedUint8ArrayMemory0.byteLength === 0) {
        cachedUint8ArrayMemory0 = new Uint8Array(wasm.memory.buffer);
    }
    return cachedUint8ArrayMemory0;
}

function isLikeNone(x) {
    return x === undefined || x === null;
}

function passArray8ToWasm0(arg, malloc) {
    const ptr = malloc(arg.length * 1, 1) >>> 0;
    getUint8ArrayMemory0().set(arg, ptr / 1);
    WASM_VECTOR_LEN = arg.length;
    return ptr;
}

function passArrayF32ToWasm0(arg, malloc) {
    const ptr = malloc(arg.length * 4, 4) >>> 0;
    getFloat32ArrayMemory0().set(arg, ptr / 4);
    WASM_VECTOR_LEN = arg.length;
    return ptr;
}

function passArrayJsValueToWasm0(array, malloc) {
    const ptr = malloc(array.length * 4, 4) >>> 0;
    for (let i = 0; i < array.length; i++) {
        const add = addToExternrefTable0(array[i]);
        getDataViewMemory0().setUint32(ptr + 4 * i, add, true);
    }
    WASM_VECTOR_LEN = array.length;
    return ptr;
}

function passStringToWasm0(arg, malloc, realloc) {
    if (realloc === undefined) {
        const buf = cachedTextEncoder.encode(arg);
        const ptr = malloc(buf.length, 1) >>> 0;
        getUint8ArrayMemory0().subarray(ptr, ptr + buf.length).set(buf);
        WASM_VECTOR_LEN = buf.length;
        return ptr;
    }

    let len = arg.length;
    let ptr = malloc(len, 1) >>> 0;

    const mem = getUint8ArrayMemory0();

    let offset = 0;

    for (; offset < len; offset++) {
        const code = arg.charCodeAt(offset);
        if (code > 0x7F) break;
        mem[ptr + offset] = code;
    }
    if (offset !== len) {
        if (offset !== 0) {
            arg = arg.slice(offset);
        }
        ptr = realloc(ptr, len, len = offset + arg.length * 3, 1) >>> 0;
        const view = getUint8ArrayMemory0().subarray(ptr + offset, ptr + len);
        const ret = cachedTextEncoder.encodeInto(arg, view);

        offset += ret.written;
        ptr = realloc(ptr, len, offset, 1) >>> 0;
    }

    WASM_VECTOR_LEN = offset;
    return ptr;
}

function takeFromExternrefTable0(idx) {
    const value = wasm.__wbindgen_externrefs.get(idx);
    wasm.__externref_table_dealloc(idx);
    return value;
}

let cachedTextDecoder = new TextDecoder('utf-8', { ignoreBOM: true });
cachedTextDecoder.decode();
const MAX_SAFARI_DECODE_BYTES = 2146435072;
let numBytesDecoded = 0;
function decodeText(bytes) {
    numBytesDecoded += bytes.length;
    if (numBytesDecoded >= MAX_SAFARI_DECODE_BYTES) {
        cachedTextDecoder = new TextDecoder('utf-8', { ignoreBOM: true });
        cachedTextDecoder.decode();
        numBytesDecoded = bytes.length;
    }
    return cachedTextDecoder.decode(bytes);
}

const cachedTextEncoder = new TextEncoder();

if (!('encodeInto' in cachedTextEncoder)) {
    cachedTextEncoder.encodeInto = function (arg, view) {
        const buf = cachedTextEncoder.encode(arg);
        view.set(buf);
        return {
            read: arg.length,
            written: buf.length
        };
    };
}

let WASM_VECTOR_LEN = 0;

let wasmModule, wasmInstance, wasm;
function __wbg_finalize_init(instance, module) {
    wasmInstance = instance;
    wasm = instance.exports;
    wasmModule = module;
    cachedDataViewMemory0 = null;
    cachedFloat32ArrayMemory0 = null;
    cachedInt32ArrayMemory0 = null;
    cachedUint8ArrayMemory0 = null;
    wasm.__wbindgen_start();
    return wasm;
}

async function __wbg_load(module, imports) {
    if (typeof Response === 'function' && module instanceof Response) {
        if (!module.ok) {
            throw new Error(`failed to fetch Wasm: ${module.status} ${module.statusText} fetching '${module.url}'`);
        }

        if (typeof WebAssembly.instantiateStreaming === 'function') {
            try {
                return await WebAssembly.instantiateStreaming(module, imports);
            } catch (e) {
                const validResponse = expectedResponseType(module.type);

                if (validResponse && module.headers.get('Content-Type') !== 'application/wasm') {
                    console.warn("`WebAssembly.instantiateStreaming` failed because your server does not serve Wasm with `application/wasm` MIME type. Falling back to `WebAssembly.instantiate` which is slower. Original error:\n", e);

                } else { throw e; }
            }
        }

        const bytes = await module.arrayBuffer();
        return await WebAssembly.instantiate(bytes, imports);
    } else {
        const instance = await WebAssembly.instantiate(module, imports);

        if (instance instanceof WebAssembly.Instance) {
            return { instance, module };
        } else {
            return instance;
        }
    }

    function expectedResponseType(type) {
        switch (type) {
            case 'basic': case 'cors': case 'default': return true;
        }
        return false;
    }
}

function initSync(module) {
    if (wasm !== undefined) return wasm;


    if (module !== undefined) {
        if (Object.getPrototypeOf(module) === Object.prototype) {
            ({module} = module)
        } else {
            console.warn('using deprecated parameters for `initSync()`; pass a single object instead')
        }
    }

    const imports = __wbg_get_imports();
    if (!(module instanceof WebAssembly.Module)) {
        module = new WebAssembly.Module(module);
    }
    const instance = new WebAssembly.Instance(module, imports);
    return __wbg_finalize_init(instance, module);
}

let __wbg_init_promise;
async function __wbg_init(module_or_path) {
    if (wasm !== undefined) return wasm;
    if (__wbg_init_promise === undefined) {
        __wbg_init_promise = __wbg_init_once(module_or_path);
        __wbg_init_promise.catch(() => { __wbg_init_promise = undefined; });
    }
    return __wbg_init_promise;
}

async function __wbg_init_once(module_or_path) {

    if (module_or_path !== undefined) {
        if (Object.getPrototypeOf(module_or_path) === Object.prototype) {
            ({module_or_path} = module_or_path)
        } else {
            console.warn('using deprecated parameters for the initialization function; pass a single object instead')
        }
    }


    const imports = __wbg_get_imports();

    if (typeof module_or_path === 'string' || (typeof Request === 'function' && module_or_path instanceof Request) || (typeof URL === 'function' && module_or_path instanceof URL)) {
        module_or_path = fetch(module_or_path);
    }

    const { instance, module } = await __wbg_load(await module_or_path, imports);

    return __wbg_finalize_init(instance, module);
}

export { initSync, __wbg_init as default };
